"""`python -m tilecode` is the `tilecode` command."""

from _tilecode_command import main

if __name__ == "__main__":
    main()
