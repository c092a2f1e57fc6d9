"""Ask chat models through inspect-ai, and keep their answers so that an interrupted run can go on."""
