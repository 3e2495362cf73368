"""The `finsieve` command."""

import sys
from pathlib import Path


def main() -> None:
    # As `streamlit run app.py` does. The wheel then needs only one name in site-packages.
    sys.path.insert(0, str(Path(__file__).parent))
    from cli.main import run

    run()


if __name__ == "__main__":
    main()
