"""What the frozen program runs."""

import sys

from app.main import main

sys.exit(main())
