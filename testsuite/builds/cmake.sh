# A CMake project finds an installation, and is told if its compiler is the wrong one.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

needs_program cmake
install_here
quietly cmake -S . -B out -DOfframp_DIR="$libdir/cmake/Offramp" -DCMAKE_BUILD_TYPE=RelWithDebInfo
quietly cmake --build out -j 2
for program in user present alone; do
  runs_on emulator out/$program
done

sed -i 's/VERSION_EQUAL "[0-9.]*"/VERSION_EQUAL "1.0"/' "$libdir/cmake/Offramp/OfframpConfig.cmake"
refuses 'offramp was built for GCC' cmake out
