import sys

from coherence_ls.cli.main import main

sys.exit(main())
