project('user', 'c', 'cpp')
offramp = dependency('offramp')
executable('user', 'main.c', 'fill.c', dependencies: offramp)
executable('present', 'present.cc', dependencies: offramp, link_args: '-fopenmp')
