"""What a course needs beside the algorithms: lessons' questions, and checks of students' code."""
