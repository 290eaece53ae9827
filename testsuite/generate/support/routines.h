/* Routines that lie two files away from their caller.
   SPDX-License-Identifier: GPL-3.0-or-later */
#pragma acc routine seq
int middle(int x);
#pragma acc routine seq
int leaf(int x);

void set_scale(int value);
void spoil_scale(void);
