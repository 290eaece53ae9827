/* The device prelude's share of the C library; ../prelude.h gives the form of this file.
   SPDX-License-Identifier: MIT

   A name ends with the floating type of the first argument, then the space of each pointer. */

/// offramp_c_memmove_$S_$R
HELPER IN_$S char *offramp_c_memmove_$S_$R(IN_$S char *to, IN_$R char *from, u64 bytes) {
  offramp_move_u8_$S_$R(to, from, bytes);
  return to;
}

/// offramp_c_memcpy_$S_$R
#define offramp_c_memcpy_$S_$R offramp_c_memmove_$S_$R

/// offramp_c_memset_$S
HELPER IN_$S char *offramp_c_memset_$S(IN_$S char *to, i32 byte, u64 bytes) {
  offramp_fill_u8_$S(to, byte, bytes);
  return to;
}

/// offramp_c_memcmp_$R_$Q
HELPER i32 offramp_c_memcmp_$R_$Q(IN_$R char *a, IN_$Q char *b, u64 bytes) {
  for (u64 i = 0; i < bytes; i++)
    if (a[i] != b[i])
      return (u8)a[i] - (u8)b[i];
  return 0;
}

/// offramp_c_memchr_$R
HELPER IN_$R char *offramp_c_memchr_$R(IN_$R char *from, i32 byte, u64 bytes) {
  for (u64 i = 0; i < bytes; i++)
    if (from[i] == (char)byte)
      return from + i;
  return 0;
}

/// offramp_c_strnlen_$R
HELPER u64 offramp_c_strnlen_$R(IN_$R char *string, u64 limit) {
  u64 length = 0;
  while (length < limit && string[length])
    length++;
  return length;
}

/// offramp_c_strlen_$R
HELPER u64 offramp_c_strlen_$R(IN_$R char *string) {
  return offramp_c_strnlen_$R(string, ~0ul);
}

/// offramp_c_strncmp_$R_$Q
HELPER i32 offramp_c_strncmp_$R_$Q(IN_$R char *a, IN_$Q char *b, u64 limit) {
  for (u64 i = 0; i < limit; i++)
    if (a[i] != b[i] || !a[i])
      return (u8)a[i] - (u8)b[i];
  return 0;
}

/// offramp_c_strcmp_$R_$Q
HELPER i32 offramp_c_strcmp_$R_$Q(IN_$R char *a, IN_$Q char *b) {
  return offramp_c_strncmp_$R_$Q(a, b, ~0ul);
}

/// offramp_c_strchr_$R
HELPER IN_$R char *offramp_c_strchr_$R(IN_$R char *string, i32 byte) {
  return offramp_c_memchr_$R(string, byte, offramp_c_strlen_$R(string) + 1);
}

/// offramp_c_strcpy_$S_$R
HELPER IN_$S char *offramp_c_strcpy_$S_$R(IN_$S char *to, IN_$R char *from) {
  return offramp_c_memmove_$S_$R(to, from, offramp_c_strlen_$R(from) + 1);
}

/// offramp_c_strncpy_$S_$R
HELPER IN_$S char *offramp_c_strncpy_$S_$R(IN_$S char *to, IN_$R char *from, u64 bytes) {
  u64 length = offramp_c_strnlen_$R(from, bytes);
  offramp_fill_u8_$S(to + length, 0, bytes - length);
  return offramp_c_memmove_$S_$R(to, from, length);
}

/// offramp_c_strcat_$S_$R
HELPER IN_$S char *offramp_c_strcat_$S_$R(IN_$S char *to, IN_$R char *from) {
  offramp_c_strcpy_$S_$R(to + offramp_c_strlen_$S(to), from);
  return to;
}

/// offramp_c_frexp_$F_$S
HELPER $F offramp_c_frexp_$F_$S($F x, IN_$S char *exponent) {
  return frexp(x, (IN_$S i32 *)exponent);
}

/// offramp_c_modf_$F_$S
HELPER $F offramp_c_modf_$F_$S($F x, IN_$S char *whole) {
  return modf(x, (IN_$S $F *)whole);
}

/// offramp_c_remquo_$F_$S
HELPER $F offramp_c_remquo_$F_$S($F x, $F y, IN_$S char *quotient) {
  return remquo(x, y, (IN_$S i32 *)quotient);
}

/// offramp_c_sincos_$F_$S_$P
HELPER void offramp_c_sincos_$F_$S_$P($F x, IN_$S char *sine, IN_$P char *cosine) {
  *(IN_$S $F *)sine = sin(x);
  *(IN_$P $F *)cosine = cos(x);
}
