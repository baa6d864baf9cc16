"""`python -m tilecode` is the `tilecode` command."""

from tilecode._cli import main

if __name__ == "__main__":
    main()
