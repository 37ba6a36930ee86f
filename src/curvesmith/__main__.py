"""The `curvesmith` command. The engine alone installs without the packages that commands need."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # the compiler makes millions of small objects, and few reference cycles
    try:
        from curvesmith.cli.main import run

        run()
    except ModuleNotFoundError as error:
        sys.exit(f"error: this needs the package {error.name}; install Curvesmith with its dependencies")
    except (ImportError, MemoryError) as error:
        from curvesmith.limits import limit_advice

        if not (advice := limit_advice()):
            raise
        sys.exit(f"error: a library cannot be loaded ({str(error).strip() or 'no memory'}); {advice}")


if __name__ == "__main__":
    main()
