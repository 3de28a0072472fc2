- id: workspace-controller
  disabled: true
- insert:
    - id: workspace-double
      name: workspace-double
