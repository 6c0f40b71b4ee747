"""Local model networks: Jakubek and Keuth's algorithm, a refinement of it, and LOLIMOT."""
