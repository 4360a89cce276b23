"""The ghost game: one set of rules, simulated on any maze and enumerated on a small one."""
