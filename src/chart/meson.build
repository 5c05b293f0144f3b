chart_dep = declare_dependency(dependencies: [analysis_dep, pangocairo_dep])
