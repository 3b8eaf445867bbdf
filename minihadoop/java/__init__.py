"""Java programs, run on Apache's client libraries against our store and our job list."""
