mod editing;
mod importing;
mod limiting;
mod reading;
mod running;
