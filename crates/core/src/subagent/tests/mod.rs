mod editing;
mod importing;
mod reading;
mod running;
