"""The first paper's method as written: McParlane, Mejova and Weber, on Friday night parties."""
