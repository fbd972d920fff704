"""Run the app from a checkout. Arguments are those of `vaelora`."""

import sys

from environment import become, prepare

become([str(prepare()), "-m", "vaelora_tracker", *sys.argv[1:]])
