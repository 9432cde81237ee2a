"""The lessons in reading order. Each name is a file of resources/lessons."""

LESSONS = {
    "why-not-a-line": "Why Not a Straight Line?",
    "sigmoid": "The Sigmoid",
    "boundary": "The Boundary",
    "log-loss": "Log-Loss",
    "likelihood": "Likelihood",
    "gradient": "The Gradient",
    "stochastic": "One Point at a Time",
}
