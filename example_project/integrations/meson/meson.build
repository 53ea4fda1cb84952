project('game', 'c', meson_version: '>=0.60', default_options: ['c_std=c11'])

shaderpipe = find_program('shaderpipe')
output = meson.current_build_dir() / 'shaderpipe'
profile = get_option('debug') ? [] : ['--profile', 'release']
built = custom_target(
  output: 'shaders.stamp',
  depfile: 'shaders.d',
  command: [shaderpipe, 'build', meson.current_source_dir(), '-o', output, profile,
            '--stamp', '@OUTPUT@', '--depfile', '@DEPFILE@'],
)

relayed = ['shaders.c']  # 'shaders.cpp' in a project without C
foreach index : range(64)
  relayed += f'shaders-@index@.h'
endforeach
relay = custom_target(input: built, output: relayed, command: [shaderpipe, 'relay', output, '@OUTPUT0@'])
# The include path must be relative, or Ninja takes the relayed headers for other files.
here = meson.current_build_dir().replace(meson.global_build_root(), '.')
shaders = declare_dependency(sources: relay, compile_args: '-I' + here / 'shaders-include')

executable('game', 'main.c', dependencies: shaders)
