"""Random programs whose result is that of the same file with its directives ignored.
SPDX-License-Identifier: GPL-3.0-or-later"""
