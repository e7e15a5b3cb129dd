package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reefnode/drivers/spectrometer"
	"reefnode/drivers/spectrometer/attach"
	"reefnode/drivers/spectrometer/radiometry"
	"reefnode/sim/instrument"
)

const requestUsage = "the `line` that asks a line-format device for a spectrum, such as SPEC.READ? (default: it streams)"

func spectrometerFlags(f *pflag.FlagSet, o *spectrometer.Options) {
	f.Var(url(&o.URL), "spectrometer", "the spectrometer; without --calibration it must send lines of reflectance, at the library's wavelengths")
	f.StringVar(&o.Calibration, "calibration", "", "`file` from reefnode calibrate, for a spectrometer that sends counts")
	f.Var(url(&o.Downwelling), "downwelling", "a second spectrometer that looks up, calibrated with the first")
	f.StringVar(&o.Request, "spectrometer-request", "", requestUsage)
	f.Float64Var(&o.Attenuation, "attenuation", 0, fmt.Sprintf("the water's diffuse attenuation `K` at 490 nm, per metre; clear reef water has %g (default: as calibrated)", radiometry.ClearWater))
	f.Float64Var(&o.MaxTilt, "max-tilt", 0, fmt.Sprintf("reject spectra taken at a greater tilt, in `degrees` (default %d with --calibration, else no limit)", spectrometer.DefaultMaxTilt))
	f.Float64Var(&o.MaxAltitude, "max-altitude", 0, fmt.Sprintf("reject spectra taken higher above the seabed, in `metres` (default %d with --calibration, else no limit)", spectrometer.DefaultMaxAltitude))
	f.Float64Var(&o.AssumeAltitude, "assume-altitude", 0, "`metres` of water to correct for where the altitude is unknown (default: reject those spectra)")
}

func instrumentFlags(f *pflag.FlagSet, o *instrument.Options) {
	*o = instrument.DefaultOptions()
	f.Var(choice(&o.Device, instrument.Devices...), "device", "play a spectrometer that sends counts (default: lines of reflectance)")
	f.Var(choice(&o.Show, instrument.ShowSeabed, instrument.ShowDark, instrument.ShowWhite), "show", "what the device sees; dark and white are for reefnode calibrate")
	f.Float64Var(&o.PanelDepth, "panel-depth", o.PanelDepth, "where the white panel is shown, in `metres`")
	f.Float64Var(&o.Light, "light", o.Light, "daylight, as a `share` of a clear noon's")
	f.Float64Var(&o.Water, "water", o.Water, "the water's true attenuation `K` at 490 nm, per metre")
}

func calibrateCommand() *cobra.Command {
	var s spectrometer.Step
	c := &cobra.Command{
		Use:   "calibrate dark|factory|white|water --spectrometer URL --calibration FILE",
		Short: "Record a spectrometer's references, to turn its counts into reflectance",
		Long: `Add one reference to a calibration file, which run and check take as --calibration.

  dark     first, with the sensor capped; --device says what it is
  factory  first for a RAMSES, in place of dark: takes TriOS's files
  white    under water in daylight, just above a level, unshaded white panel
  water    the same panel a few metres deeper; without it, run needs --attenuation

Without a downwelling sensor, take white again whenever the light has changed.`,
		Example: `  reefnode calibrate dark --device sts --spectrometer serial:/dev/ttyUSB0:115200 --calibration sts.json
  reefnode calibrate white --depth 1 --spectrometer serial:/dev/ttyUSB0:115200 --calibration sts.json
  reefnode calibrate water --depth 5 --spectrometer serial:/dev/ttyUSB0:115200 --calibration sts.json`,
		Args: takes(1, 1, "one of dark, factory, white or water"),
		PreRunE: func(_ *cobra.Command, args []string) error {
			s.Reference = args[0]
			return s.Validate()
		},
		RunE: job(func(ctx context.Context, _ []string) (outcome, error) {
			done, err := attach.Calibrate(ctx, s, logger())
			if err != nil {
				return outcome{}, err
			}
			return outcome{done, calibratedText(done)}, nil
		}),
	}
	f := c.Flags()
	f.SortFlags = false
	f.Var(url(&s.URL), "spectrometer", "the spectrometer that looks down")
	f.Var(url(&s.Downwelling), "downwelling", "a second of the same kind that looks up")
	f.StringVar(&s.Calibration, "calibration", "", "`file` to create or add to")
	f.Var(choice(&s.Device, radiometry.Devices...), "device", "dark: the kind of device (default: as in the file)")
	f.Var(&value{kind: "A0,B1,...", set: func(text string) (err error) {
		s.Polynomial, err = spectrometer.ParseNumbers(text)
		return err
	}}, "wavelength-polynomial", "dark, line: the coefficients on the sensor's test sheet, for pixels numbered from 1")
	f.StringVar(&s.WavelengthFile, "wavelengths", "", "dark, line: or a `file` of each pixel's wavelength in nm")
	f.Float64Var(&s.Board.FullScale, "full-scale", 0, "dark, line: the `count` at which the board saturates")
	f.StringVar(&s.Board.Request, "spectrometer-request", "", "dark, line: "+requestUsage)
	f.StringVar(&s.Board.ExposureCommand, "exposure-command", "", "dark, line: the `word` that sets the exposure in seconds, such as SPEC.INTEG (default: it is fixed)")
	f.StringArrayVar(&s.TriOS, "trios", nil, "factory: a sensor's SAM_XXXX.ini `file`, with its Back_ and CalAQ_ files beside it; again for --downwelling")
	f.Float64Var(&s.Depth, "depth", 0, "white, water: the sensor's depth in `metres`")
	f.Float64Var(&s.Panel, "panel", 0.99, "white: the panel's `reflectance`")
	require(c, "spectrometer", "calibration")
	return c
}

func calibratedText(c *attach.Calibrated) string {
	name := strings.TrimSpace(c.Device + " " + strings.Join(c.Serials, " and "))
	text := fmt.Sprintf("Recorded %s in %s: %s, %.0f to %.0f nm.\n", c.Recorded, c.File, name, c.From, c.To)
	for _, note := range c.Notes {
		text += "Note: " + note + ".\n"
	}
	switch {
	case c.Water:
		return text + "It is ready for run --calibration.\n"
	case c.Recorded == spectrometer.White:
		return text + "Next, at once and a few metres deeper: reefnode calibrate water --depth METRES\n" +
			"Without that, run needs --attenuation.\n"
	case c.Ready:
		text += "It serves run --calibration, given --attenuation. To measure the water instead, record white and then water.\n"
	}
	return text + "Next, under water and over a white panel: reefnode calibrate white --depth METRES\n"
}
