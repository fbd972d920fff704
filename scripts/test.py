"""Run the tests from a checkout. Arguments are pytest's."""

import os
import sys

from environment import ROOT, become, prepare

python = prepare("test")
os.chdir(ROOT)
become([str(python), "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]])
