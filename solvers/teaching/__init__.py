"""What a course needs beside the algorithms: lessons' questions, levels, homework and students' code."""
