/* The device prelude's atomics where the hardware has none; ../prelude.h gives this file's form.
   SPDX-License-Identifier: MIT */

/// offramp_atomic_load_$T_private
HELPER $T offramp_atomic_load_$T_private(IN_private $T *at) {
  return *at;
}

/// offramp_atomic_swap_if_$T_private
HELPER $T offramp_atomic_swap_if_$T_private(IN_private $T *at, $T expected, $T value) {
  $T old = *at;
  if (old == expected)
    *at = value;
  return old;
}

/// offramp_atomic_load_$N_$M
HELPER $N offramp_atomic_load_$N_$M(IN_$M $N *at) {
  u32 skew = (u64)at % 4;
  return offramp_atomic_load_u32_$M((IN_$M u32 *)((IN_$M char *)at - skew)) >> 8 * skew;
}

/// offramp_atomic_swap_if_$N_$M
/* Works on the enclosing word, and tries again if only the neighbours changed. */
HELPER $N offramp_atomic_swap_if_$N_$M(IN_$M $N *at, $N expected, $N value) {
  u32 skew = (u64)at % 4, change = (u32)(expected ^ value) << 8 * skew;
  IN_$M u32 *word = (IN_$M u32 *)((IN_$M char *)at - skew);
  u32 old = offramp_atomic_load_u32_$M(word);
  while (($N)(old >> 8 * skew) == expected) {
    u32 seen = offramp_atomic_swap_if_u32_$M(word, old, old ^ change);
    if (seen == old)
      break;
    old = seen;
  }
  return old >> 8 * skew;
}

/// offramp_atomic_store_$T_$S
HELPER void offramp_atomic_store_$T_$S(IN_$S $T *at, $T value) {
  offramp_atomic_exchange_$T_$S(at, value);
}

/// offramp_atomic_$O_$T_$S
HELPER $T offramp_atomic_$O_$T_$S(IN_$S $T *at, $T value) {
  return offramp_retry_$O_$T_$S(at, value);
}

/// offramp_retry_$O_$T_$S
/* Compares bits, since a NaN equals nothing.  An update that changes nothing needs no write. */
HELPER $T offramp_retry_$O_$T_$S(IN_$S $T *at, $T value) {
  $U old, seen = offramp_atomic_load_$U_$S((IN_$S $U *)at);
  do {
    old = seen;
    $U wanted = offramp_$T_as_$U(offramp_$O_$T(offramp_$U_as_$T(old), value));
    if (wanted != old)
      seen = offramp_atomic_swap_if_$U_$S((IN_$S $U *)at, old, wanted);
  } while (seen != old);
  return offramp_$U_as_$T(old);
}

/// offramp_hides_subnormals
/* NVIDIA's atomic addition flushes subnormal floats in global memory.  When the addend is this
   large, a subnormal operand is rounded away in any case, and no sum is subnormal. */
HELPER bool offramp_hides_subnormals(f32 addend) {
  return fabs(addend) >= 0x1p-101f;
}

/// offramp_add_$T
#define offramp_add_$T(old, value) ((old) + (value))

/// offramp_and_$T
#define offramp_and_$T(old, value) ((old) & (value))

/// offramp_or_$T
#define offramp_or_$T(old, value) ((old) | (value))

/// offramp_xor_$T
#define offramp_xor_$T(old, value) ((old) ^ (value))

/// offramp_exchange_$T
#define offramp_exchange_$T(old, value) (value)
