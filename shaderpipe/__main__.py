import sys

from shaderpipe.cli import main

sys.exit(main())
