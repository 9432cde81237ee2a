import sys

from logreg_gui.launch import main

sys.exit(main())
