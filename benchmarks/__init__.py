"""Speed, memory and the soak, on loopback. Linux only. See docs/performance.md."""
