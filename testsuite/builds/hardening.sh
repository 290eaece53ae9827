# Hardening flags and sanitizers apply to regions as to any code.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

offramp-gcc -O2 -Wall -Wextra -Werror -Wformat -D_FORTIFY_SOURCE=2 -fstack-protector-strong \
  -fstack-clash-protection -fPIE -pie -Wl,-z,relro,-z,now,-z,noexecstack,-z,text,--fatal-warnings \
  fill.c main.c
runs_on emulator ./a.out

offramp-gcc -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all fill.c main.c
runs_on multicore ./a.out

sed -i 's/values\[i\] = /values[i + 1] = /' fill.c
offramp-gcc -O1 -g -fsanitize=address fill.c main.c
for device in host multicore; do
  refuses 'AddressSanitizer: stack-buffer-overflow' env ACC_DEVICE_TYPE=$device ./a.out
  contains refusal '#0 .*fill\.c:7'
done

# The device's copy has bounds of its own, which no pool may hide.
refuses 'AddressSanitizer: heap-buffer-overflow' env ACC_DEVICE_TYPE=emulator ./a.out
contains refusal '#0 .*fill\.c:7'
offramp-gcc -O1 -fsanitize=address -I"$testsuite/include" "$testsuite/openacc/data-clauses.c" -lm
runs_on emulator env ASAN_OPTIONS=detect_leaks=0 ./a.out
