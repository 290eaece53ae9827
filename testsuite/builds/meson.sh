# A Meson project finds an installation through pkg-config.
# shellcheck source=testsuite/builds/support/project.sh
. "${here:?}/support/project.sh"

needs_program meson
install_here
quietly meson setup out -Db_lto=true -Db_pie=true -Dbuildtype=release
quietly meson compile -C out
runs_on emulator out/user
runs_on emulator out/present
