/* The device prelude's operators, for both dialects; ../prelude.h gives the form of this file.
   SPDX-License-Identifier: MIT */

/// offramp_$T_as_$V
HELPER $V offramp_$T_as_$V($T value) {
  union {
    $T from;
    $V to;
  } bits = {value};
  return bits.to;
}

/// offramp_packed_$T
typedef struct __attribute__((packed, may_alias)) {
  $T value;
} offramp_packed_$T;

/// offramp_negate_widely
HELPER u32 offramp_negate_widely(u32 a) {
#if defined __CUDACC__ || OFFRAMP_NVIDIA
  /* NVIDIA's assembler lets a 16-bit negation of -32768 give 32768, so hide that it is one. */
  asm("neg.s32 %0, %0;" : "+r"(a));
  return a;
#else
  return -a;
#endif
}

/// offramp_min_$T
HELPER $T offramp_min_$T($T a, $T b) {
  return a < b ? a : b;
}

/// offramp_max_$T
HELPER $T offramp_max_$T($T a, $T b) {
  return a > b ? a : b;
}

/// offramp_abs_$T
HELPER $T offramp_abs_$T($T a) {
  return a < 0 ? -a : a;
}

/// offramp_byte_swap_$T
HELPER $T offramp_byte_swap_$T($T a) {
  $U swapped = 0;
  for (u32 i = 0; i < sizeof a; i++)
    swapped = swapped << 8 | (u8)(a >> 8 * i);
  return swapped;
}

/// offramp_trailing_zeros_$W
HELPER i32 offramp_trailing_zeros_$W($W a) {
  return offramp_popcount_$W(~a & (a - 1));
}

/// offramp_last_start_$T
/* An iteration is the last if its counter has reached this. */
HELPER $T offramp_last_start_$T($T upper, $T step) {
  $T lowest = -($T)(~($U)0 >> 1) - 1;
  return offramp_max_$T(upper, lowest + step) - step;
}

/// offramp_move_$T_$S_$R
HELPER void offramp_move_$T_$S_$R(IN_$S char *to, IN_$R char *from, u64 bytes) {
  u64 count = bytes / sizeof($T);
  if ((u64)to <= (u64)from)
    for (u64 i = 0; i < count; i++)
      ((IN_$S $T *)to)[i] = ((IN_$R $T *)from)[i];
  else
    for (u64 i = count; i-- > 0;)
      ((IN_$S $T *)to)[i] = ((IN_$R $T *)from)[i];
}

/// offramp_fill_$T_$S
HELPER void offramp_fill_$T_$S(IN_$S char *to, $T value, u64 bytes) {
  for (u64 i = 0; i < bytes / sizeof($T); i++)
    ((IN_$S $T *)to)[i] = value;
}

/// offramp_table
/* A context starts with pairs: a unit's key, and the offset of that unit's table. */
HELPER IN_global u64 *offramp_table(IN_global char *context, u64 key) {
  IN_global u64 *pair = (IN_global u64 *)context;
  while (pair[0] != key && pair[0])
    pair += 2;
  return (IN_global u64 *)(context + pair[1]);
}
