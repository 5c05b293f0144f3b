output_dep = declare_dependency(dependencies: [analysis_dep])
