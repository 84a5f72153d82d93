"""./ladder predict and calibrate. The timing model itself is in common/simulator/prediction."""
