import sys

from lrgui.cli import main

sys.exit(main())
