shopping:
  - bread
