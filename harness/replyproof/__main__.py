import sys

from replyproof.cli import main

sys.exit(main())
