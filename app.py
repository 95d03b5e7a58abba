"""`python app.py [FILE]` starts the dashboard, once nodelens is installed."""

from nodelens.cli import main

if __name__ == "__main__":
    main()
