"""Opens the window, or runs a command: the same as `rlgui`."""

from rlgui.cli import main

if __name__ == "__main__":
    main()
