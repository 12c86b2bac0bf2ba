package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/aicoresim/aicoresim/cli/internal/reportjson"
)

// WriteJSON writes a sweep's result. It encodes one point at a time, as the text of all can take hundreds of MiB.
func WriteJSON(w io.Writer, points []Point) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	before, end := "[\n  ", "[]\n"
	for _, p := range points {
		text.Reset()
		text.WriteString(before)
		if err := encoder.Encode(p); err != nil {
			return err
		}
		if _, err := w.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n"))); err != nil {
			return err
		}
		before, end = ",\n  ", "\n]\n"
	}
	_, err := io.WriteString(w, end)
	return err
}

// ReadJSON reads a sweep's result, of this or any earlier format, one point at a time.
func ReadJSON(r io.Reader) ([]Point, error) {
	decoder := json.NewDecoder(r)
	opening, err := decoder.Token()
	if err != nil {
		return nil, notAResult(err)
	}
	if opening != json.Delim('[') {
		return nil, errors.New("not a sweep's result, which is a JSON array of reports")
	}
	var points []Point
	for decoder.More() {
		var item json.RawMessage
		if err := decoder.Decode(&item); err != nil {
			return nil, notAResult(err)
		}
		p, err := parsePoint(item)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", len(points)+1, err)
		}
		points = append(points, p)
	}
	if _, err := decoder.Token(); err != nil {
		return nil, notAResult(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not a sweep's result: there is more after its array")
	}
	return points, nil
}

func notAResult(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("not a sweep's result: the text ends too soon")
	}
	return fmt.Errorf("not a sweep's result: %w", err)
}

func parsePoint(text []byte) (Point, error) {
	report, err := reportjson.Read(bytes.NewReader(text))
	if err != nil {
		return Point{}, err
	}
	var entry struct{ Sweep Place }
	err = json.Unmarshal(text, &entry)
	switch place := entry.Sweep; {
	case place.Format > Format:
		return Point{}, newerFormat(place.Format)
	case err != nil:
		return Point{}, fmt.Errorf("not a sweep's point: %w", err)
	case place.Format < 1 || place.Number < 1 || place.Number > place.Of || place.Of > MaxPoints:
		return Point{}, errors.New(`not a sweep's point: it has no valid "sweep" field`)
	}
	p := Point{report, entry.Sweep}
	// Older files lack these two fields, but hold what they follow from.
	p.Verified, p.NotRun = p.Verified || p.comparedWell(), p.lackedMemory()
	return p, nil
}

func newerFormat(format int) error {
	return fmt.Errorf("the sweep has format %d, from a newer aicoresim; this one reads up to %d", format, Format)
}
