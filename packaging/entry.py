"""What the frozen program runs."""

import sys

from app.main import main

if sys.stdout is None:  # Windows' windowed program has nowhere to print; its twin takes commands
    sys.argv[1:] = [each for each in sys.argv[1:] if each == "--private"]
sys.exit(main())
