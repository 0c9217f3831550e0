"""How every script ends."""

import sys
from collections.abc import Callable

from coherence_ls.errors import CoherenceError


def run(main: Callable[[], None]) -> None:
    try:
        main()
    except (CoherenceError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
