"""Canvas and Moodle: their downloads, their gradebooks, and questions for their quizzes."""
