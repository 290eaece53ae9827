/* How OpenMP's teams look in lifted code.
   SPDX-License-Identifier: GPL-3.0-or-later

   A `parallel` construct is lifted in two forms, and the kernel compiler keeps one once it can see
   the callees too:

     alone = IR_CALL_IS_ALONE(0);
     for (0 <= once < alone)          IR_TEAM_ALONE
       the body for a team of one, in which each `omp for` is a whole loop, IR_TEAM_WORKSHARE
     if (!alone)
       for (0 <= thread < size)       IR_TEAM_PHASE, one for each stretch between barriers
         that stretch, in which each `omp for` runs this thread's share

   These roles stand in a loop's `levels` and these calls in its body until resolve_teams. */
#ifndef OFFRAMP_IR_TEAM_H
#define OFFRAMP_IR_TEAM_H

enum {
  IR_TEAM_ALONE = 1 << 3,
  IR_TEAM_SERIAL = 1 << 4, /* like ALONE, but OpenMP itself gives it one thread */
  IR_TEAM_PHASE = 1 << 5,
  IR_TEAM_TURNS = 1 << 6, /* a phase that the threads run one at a time */
  IR_TEAM_WORKSHARE = 1 << 7,
  IR_TEAM_COUNTED = 1 << 8, /* with ALONE: the result shows how many threads there are */
  IR_TEAM_ANY = IR_TEAM_ALONE | IR_TEAM_SERIAL | IR_TEAM_PHASE | IR_TEAM_TURNS,
};

#define IR_CALL_PREFIX "offramp_omp_"
/* Takes 1 before a loop that is IR_TEAM_SERIAL. */
#define IR_CALL_IS_ALONE IR_CALL_PREFIX "is_alone"
#define IR_CALL_THREAD_NUMBER IR_CALL_PREFIX "thread_number"
#define IR_CALL_TEAM_SIZE IR_CALL_PREFIX "team_size"
/* Takes a `num_threads`, or 0.  The size that a team of one stands for, as its `single` sees it. */
#define IR_CALL_NOMINAL_SIZE IR_CALL_PREFIX "nominal_size"
/* One thread at a time runs what follows. */
#define IR_CALL_EXCLUSIVE IR_CALL_PREFIX "exclusive"
/* The whole team meets here, in a function that its `parallel` construct calls. */
#define IR_CALL_COLLECTIVE IR_CALL_PREFIX "collective"
/* Takes a string: why no GPU can run the code around it. */
#define IR_CALL_REFUSAL "offramp_refusal"

/* The warnings for such code.  Each takes what is ruled out, and why. */
#define IR_REGION_EXCLUDES "this region rules out %s for the whole program, because %s"
#define IR_ROUTINE_EXCLUDES "a call of this function from another file rules out %s, because %s"

#endif
