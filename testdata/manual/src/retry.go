package payments

import (
	"context"
	"time"
)

// Charge bills an order, and tries again while the gateway is busy.
func Charge(ctx context.Context, order Order) error {
	delay := 100 * time.Millisecond
	for {
		err := gateway.Charge(ctx, order)
		if !isBusy(err) {
			return err
		}
		time.Sleep(delay)
		delay *= 2
	}
}
