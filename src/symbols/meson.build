symbols_dep = declare_dependency(dependencies: [profile_dep])
