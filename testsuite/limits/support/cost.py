"""Runs a command, and prints its processor time and the peak memory of its largest process.

SPDX-License-Identifier: GPL-3.0-or-later
"""

import resource
import subprocess
import sys

subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{usage.ru_utime + usage.ru_stime:.1f} s {usage.ru_maxrss // 1024} MiB")
