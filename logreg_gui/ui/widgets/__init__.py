"""Small widgets that know nothing about logistic regression."""
