package spectrometer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"reefnode/drivers/spectrometer/device"
	"reefnode/drivers/spectrometer/radiometry"
)

const (
	// capLeak is the most that a capped sensor's peak may stand above its median
	// pixel, as a share of full scale.
	capLeak = 0.03
	// roundingNoise is the least noise that whole counts can have: 1/√12.
	roundingNoise = 0.29
	// unsteady is the standard error of a panel's brightness that earns a note.
	unsteady = 0.03
)

// Save works out the reference and writes the file. After a failure the file
// is as it was.
func (r *Recording) Save() error {
	c := r.Calibration
	for port, status := range r.Status() {
		var err error
		switch frames := r.taken[port]; r.step.Reference {
		case Dark:
			c.Sensors = append(c.Sensors, r.describe(status.Identity))
			err = fitDark(c.Sensors[port], frames)
		case Factory:
			c.Sensors[port].Noise = maskedNoise(c.Sensors[port], frames)
		case White:
			c.Sensors[port].White, c.Sensors[port].Deep = r.average(port), nil
			c.Panel, c.WhiteDepth, c.DeepDepth = r.step.Panel, r.step.Depth, 0
		case Water:
			if port == Seabed {
				c.Sensors[port].Deep, c.DeepDepth = r.average(port), r.step.Depth
				err = r.noteWater()
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.step.URLs()[port], err)
		}
		c.Sensors[port].Serial = status.Serial
	}
	// Signals are kept less their dark, so they outlive a new one.
	if old := r.old; old != nil && old != c && old.Board == c.Board {
		c.Panel, c.WhiteDepth, c.DeepDepth = old.Panel, old.WhiteDepth, old.DeepDepth
		for port, s := range old.Sensors {
			c.Sensors[port].White, c.Sensors[port].Deep = s.White, s.Deep
		}
	}
	return c.Write(r.step.Calibration)
}

// moments returns each pixel's mean, and the RMS of the pixels' deviations.
func moments(frames []device.Frame) (mean []float64, sd float64) {
	mean, n := make([]float64, len(frames[0].Counts)), float64(len(frames))
	for i := range mean {
		for _, f := range frames {
			mean[i] += float64(f.Counts[i]) / n
		}
		for _, f := range frames {
			d := float64(f.Counts[i]) - mean[i]
			sd += d * d
		}
	}
	return mean, max(math.Sqrt(sd/(n-1)/float64(len(mean))), roundingNoise)
}

// fitDark puts a line through each pixel's dark at the two exposures.
func fitDark(s *radiometry.Sensor, frames []device.Frame) error {
	first, last := frames[0], frames[len(frames)-1]
	if len(s.Wavelengths) != len(first.Counts) {
		return fmt.Errorf("it sends %d values, and %d wavelengths were given", len(first.Counts), len(s.Wavelengths))
	} else if err := radiometry.CheckWavelengths(s.Wavelengths); err != nil {
		return err
	}
	median := float64(slices.Sorted(slices.Values(last.Counts))[len(last.Counts)/2])
	if device.Peak(last.Counts)-median > capLeak*s.FullScale || median > s.FullScale/2 {
		return errors.New("the sensor sees light: cap it, and take the dark again")
	}
	s.Dark, _ = moments(frames[:framesEach])
	var long []float64
	long, s.Noise = moments(frames[len(frames)-framesEach:])
	s.DarkRate = make([]float64, len(long))
	if span := (last.Exposure - first.Exposure).Seconds(); span > 0 {
		for i := range long {
			s.DarkRate[i] = (long[i] - s.Dark[i]) / span
			s.Dark[i] -= s.DarkRate[i] * first.Exposure.Seconds()
		}
	}
	return nil
}

// maskedNoise is the RMS, in counts, of the pixels that see no light.
func maskedNoise(s *radiometry.Sensor, frames []device.Frame) float64 {
	sum, n := 0.0, 0.0
	for _, f := range frames {
		for _, signal := range s.Signal(f)[s.Masked[0]:s.Masked[1]] {
			counts := signal * radiometry.Seconds(f)
			sum, n = sum+counts*counts, n+1
		}
	}
	return max(math.Sqrt(sum/n), roundingNoise)
}

func (r *Recording) average(port int) *radiometry.Reference {
	s, frames := r.Calibration.Sensors[port], r.taken[port]
	mean, n := &radiometry.Reference{Signal: make([]float64, len(s.Wavelengths))}, float64(len(frames))
	var sum, squares float64 // of the frames' brightness
	for _, f := range frames {
		total := 0.0
		for i, v := range s.Signal(f) {
			mean.Signal[i] += v / n
			total += v
		}
		sum, squares = sum+total, squares+total*total
		mean.Noise = math.Hypot(mean.Noise, s.Noise/radiometry.Seconds(f)/n)
	}
	if spread := math.Sqrt(max(n*squares/(sum*sum)-1, 0) / (n - 1)); spread > unsteady {
		r.Notes = append(r.Notes, fmt.Sprintf("the light flickered, so this reference is good to only %.0f%%: deeper water or a steady sky is better", 100*spread))
	}
	return mean
}

// noteWater reports the attenuation near 490 nm, and refuses one that no water has.
func (r *Recording) noteWater() error {
	c, s := r.Calibration, r.Calibration.Sensors[Seabed]
	var white, deep float64
	for i, nm := range s.Wavelengths {
		if math.Abs(nm-490) <= 15 {
			white, deep = white+s.White.Signal[i], deep+s.Deep.Signal[i]
		}
	}
	k := math.Log(white/deep) / (c.DeepDepth - c.WhiteDepth)
	if !(k >= 0.015 && k <= 1) {
		return fmt.Errorf("an attenuation of %.3f/m at 490 nm is not believable: check the depths, and take white and water again under one sky", k)
	}
	r.Notes = append(r.Notes, fmt.Sprintf("the water's attenuation at 490 nm is %.3f/m", k))
	return nil
}
