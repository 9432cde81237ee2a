import sys

from logreg_gui.ui.launch import main

sys.exit(main())
