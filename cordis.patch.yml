- insert:
    - id: toolroom
      name: dsh-toolroom
